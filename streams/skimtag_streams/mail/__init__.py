"""Reading real mail, and giving it a subject in the delivery path."""
