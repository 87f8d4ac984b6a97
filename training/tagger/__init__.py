"""Training the context model. `python -m training.tagger --help` lists the options."""
