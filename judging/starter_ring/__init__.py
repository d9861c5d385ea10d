"""The starter Ring: four routing heuristics that order a list of stops and judge by measuring."""

EXAMPLE: str = """\
Find the shortest round trip through these stops (name, x, y):

Depot, 0, 0
Bakery, -3, 12
Library, -4, 6
School, -2, 9
Market, 7, 2
Pharmacy, 6, -1
Museum, -6, 2
Post Office, 3, 1
Harbour, -6, -4
Stadium, 9, 10
Garage, 9, -3
Farm, 14, 9
Clinic, 6, 6
Station, 8, -5
"""
