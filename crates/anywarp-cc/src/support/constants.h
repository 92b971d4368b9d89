// The numbers that the formulas need. One that has several parts is their sum.
#define __device__ __attribute__((device))

namespace __anywarp_support {

constexpr double HALF_PI = 0x1.921fb54442d18p+0, HALF_PI_REST = 0x1.1a62633145c07p-54, HALF_PI_LAST = -0x1.f1976b7ed8fbcp-110;
constexpr double LN2 = 0x1.62e42fefa39efp-1, LN2_REST = 0x1.abc9e3b39803fp-56;
constexpr double LN10 = 0x1.26bb1bbb55516p+1, LN10_REST = -0x1.f48ad494ea3e9p-53;
constexpr double LOG2_E = 0x1.71547652b82fep+0, LOG2_E_REST = 0x1.777d0ffda0d24p-56;
constexpr double LOG10_E = 0x1.bcb7b1526e50ep-2, LOG10_E_REST = 0x1.95355baaafad3p-57;
constexpr double TWO_THIRDS = 0x1.5555555555555p-1, TWO_THIRDS_REST = 0x1.5555555555555p-55;
constexpr double PI = 2 * HALF_PI, EULER = 0x1.2788cfc6fb619p-1;
constexpr double ROOT_PI = 0x1.c5bf891b4ef6bp+0, LOG_ROOT_2PI = 0x1.d67f1c864beb5p-1;

// The bits of 2/π, from the 64 before the point on.
__device__ const unsigned long long TWO_OVER_PI[] = {
    0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x6492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// atan(k/8).
__device__ const double ATAN_OF_EIGHTHS[] = {
    0, 0x1.fd5ba9aac2f6ep-4, 0x1.f5b75f92c80ddp-3, 0x1.6f61941e4def1p-2, 0x1.dac670561bb4fp-2,
    0x1.1e00babdefeb4p-1, 0x1.4978fa3269ee1p-1, 0x1.700a7c5784634p-1, 0x1.921fb54442d18p-1,
};

// (ζ(k) - 1)/k, from k = 2 on.
__device__ const double ZETAS[] = {
    0x1.4a34cc4a60fa6p-2, 0x1.13e001a557607p-4, 0x1.51322ac7d8483p-6, 0x1.e404fc218f5f2p-8,
    0x1.7add6eadb6c30p-9, 0x1.38ac5c2bf8e08p-10, 0x1.0b36af86396e9p-11, 0x1.d3fd4c76d2fc8p-13,
    0x1.a127b0f17d65ap-14, 0x1.78de5bd7c81efp-15, 0x1.580dcee66eb02p-16, 0x1.3cbc963ce2243p-17,
    0x1.2597a39f34aacp-18, 0x1.11b2eb7679541p-19, 0x1.0064cdeb22f0fp-20, 0x1.e2600d93cfd2fp-22,
    0x1.c76bbb3f07a4dp-23, 0x1.af5a6cbbf8a97p-24, 0x1.99b93c2070b0fp-25, 0x1.862c734df3eacp-26,
    0x1.7469daccfadcdp-27, 0x1.6434a8447aeadp-28, 0x1.555a877ffd2c3p-29, 0x1.47b1679258d0ep-30,
    0x1.3b15d2b2fc10cp-31, 0x1.2f69a9fabe3e0p-32, 0x1.24932a337434cp-33, 0x1.1a7c26ec2523cp-34,
};

} // namespace __anywarp_support

