"""Tests that need a real browser. They share one."""
