"""The command line, its wiring, and set-up (`admin`). May import every other part of Wengu."""
