"""What check.py and grade.py share: the labs' variants, their goals, and the means to test them."""
