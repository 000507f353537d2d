"""Other libraries' interfaces, as variations on the routines in routines/. A module for each."""
