"""The reference library of the course: decision trees and forests in numpy."""
