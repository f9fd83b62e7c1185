cdef extern from "intrinsics.h":
    bint tf_runs_avx2_well()


def runs_avx2_well() -> bool:
    return tf_runs_avx2_well()
