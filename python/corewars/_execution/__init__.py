"""Where matches are played: on this machine's threads, or on a Dask cluster."""
