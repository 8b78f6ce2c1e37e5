"""Result records, their scores and intervals, and the stored format."""
