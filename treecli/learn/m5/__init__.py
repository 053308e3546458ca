"""M5 model trees and their rules, as in Weka's M5P and M5Rules."""
