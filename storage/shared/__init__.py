"""`output/.docs2vault/`: the records with which a clone is a whole vault."""
