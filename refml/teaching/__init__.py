"""Explanations and pictures, built from the step records that a fit yields."""
