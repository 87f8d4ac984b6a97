// A new revision tells every reader that its caches are stale.
MERGE (meta:SensegraphMeta)
SET meta.manifest = $manifest, meta.revision = $revision
