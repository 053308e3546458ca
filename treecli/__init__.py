"""Decision trees and rules from ARFF and CSV files."""

__version__ = "0.1.0"
