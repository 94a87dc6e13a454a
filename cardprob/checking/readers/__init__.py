"""Reading what a user's simulator wrote: counts, and logs of deals."""
