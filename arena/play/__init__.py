"""Playing games: the referee and its clocks, the schedule, and the executors, local and on Dask."""
