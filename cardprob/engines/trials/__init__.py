"""The engines for trials. They run the function again and again, answering its random calls from a list."""
