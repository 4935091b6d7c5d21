"""Config, logging, events and the records that the packages share."""
