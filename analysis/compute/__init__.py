"""Running a job's deals, on threads or on a cluster."""
