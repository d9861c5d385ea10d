from judging.starter_ring.programs import CheapestInsertion, NearestNeighbour, Sweep, TwoOpt

__all__ = ["CheapestInsertion", "NearestNeighbour", "Sweep", "TwoOpt"]
