"""The small transformer that turns text into vectors."""

import os

# Unless this is set before it starts, onnxruntime reports its use and a device id to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
