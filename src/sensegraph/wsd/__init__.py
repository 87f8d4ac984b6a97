"""One module for each method of disambiguation."""
