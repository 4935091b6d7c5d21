"""The database, the vault on disk, the linker and the exports."""
