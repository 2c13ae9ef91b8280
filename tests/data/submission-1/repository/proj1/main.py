print("This copy is never run.")
