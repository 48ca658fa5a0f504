"""Convert domain values to replies. Presenters run no queries and send nothing."""
