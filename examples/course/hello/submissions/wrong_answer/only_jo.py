print("Hello, Jo!")
