cdef extern from "intrinsics.h":
    bint tf_has_avx2()
    bint tf_has_fast_pext()


def has_avx2() -> bool:
    return tf_has_avx2()


def has_fast_pext() -> bool:
    return tf_has_fast_pext()
