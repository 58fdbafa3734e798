"""What the workers do. `registry` lists every kind of job."""
