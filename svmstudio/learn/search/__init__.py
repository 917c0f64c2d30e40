"""Choose C, γ and the degree by cross-validation. Light to import: the solver loads on use."""

from svmstudio.learn.search.grid import Grid, Setting
from svmstudio.learn.search.plan import Plan
from svmstudio.learn.search.result import Cell, SearchResult
from svmstudio.learn.search.rounds import refine_within, search, widen

__all__ = ["Cell", "Grid", "Plan", "SearchResult", "Setting", "refine_within", "search", "widen"]
