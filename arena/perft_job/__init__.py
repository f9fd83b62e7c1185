"""Deep perft as a job, which a folder makes resumable and a Dask cluster can share."""
