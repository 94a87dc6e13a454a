"""How far an imperfect shuffle is from a perfect one."""
