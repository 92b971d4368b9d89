// Evaluates one of a table's expressions for each set of arguments. The test puts the table's
// headers before this file, and its expressions after it, as the body of `evaluate_one`.
using word = unsigned long long;

template <class A, class B> struct same {
    static constexpr bool value = false;
};
template <class A> struct same<A, A> {
    static constexpr bool value = true;
};

template <class T> __device__ T from_word(word bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The result's type is under test too, since it shows which overload was chosen.
template <class Expected, class T> __device__ word to_word(T value) {
    static_assert(same<Expected, T>::value, "the expression has the wrong type");
    word bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// `in` has the three arguments. They are in global memory, which an expression may change.
__device__ word evaluate_one(int which, word* in);

extern "C" __global__ void evaluate(int which, unsigned count, word* in, word* out) {
    unsigned rank = threadIdx.x + blockDim.x * threadIdx.y;
    unsigned i = blockIdx.x * blockDim.x * blockDim.y + rank;
    if (i < count) out[i] = evaluate_one(which, in + 3 * i);
}
