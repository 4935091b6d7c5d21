"""Works out what an update changed, and writes its report and its note."""
