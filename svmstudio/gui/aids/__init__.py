"""The teaching aids on screen. Each is imported when it is first switched on."""
