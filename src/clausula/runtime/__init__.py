"""What any numerical program needs: array types, cores, compiled kernels and progress."""
