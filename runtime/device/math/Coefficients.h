// Written by fit.py. Coefficients go from the highest power to the lowest.
#pragma once

#include "runtime/device/math/Polynomial.h"

namespace vx::device {

/// (2^x - 1) / x for |x| <= 1/2, to 31 bits.
inline constexpr double kExp2[] = {
    0x1.00a581594758ep-16, 0x1.443fffc90db59p-13, 0x1.5d879ead06a82p-10, 0x1.3b2a1b7152befp-7,
    0x1.c6b08d883dca1p-5,  0x1.ebfbe045f4d3cp-3,  0x1.62e42fefa39efp-1};

/// The same, to 37 bits.
inline constexpr double kExp2Minus1[] = {
    0x1.63b2d7971923fp-20, 0x1.00c0e4e15189cp-16, 0x1.4308c7183d6a2p-13, 0x1.5d877598350dep-10,
    0x1.3b2ab70ad2565p-7,  0x1.c6b08da70cce3p-5,  0x1.ebfbdff82a734p-3,  0x1.62e42fef9cc69p-1};

/// log2((1 + s) / (1 - s)) / s in s^2, for |s| <= 0.172, to 37 bits.
inline constexpr double kLog2[] = {0x1.5cff008622923p-2, 0x1.a58c6512abf1bp-2, 0x1.277782212fbb3p-1,
                                   0x1.ec709d1029874p-1, 0x1.71547652befc8p+1};

/// The same, to 45 bits.
inline constexpr double kLog2ForPowers[] = {0x1.21c8d5e43eefap-2, 0x1.4793c6c8052c0p-2,
                                            0x1.a61a37c03a633p-2, 0x1.2776c288f9ba6p-1,
                                            0x1.ec709dc544614p-1, 0x1.71547652b824dp+1};

/// (log((1 + s) / (1 - s)) - 2 s) / s^3 in s^2, for |s| <= 0.172, to 58 bits.
inline constexpr double kLogRatioTail[] = {
    0x1.0c28703eee0a2p-3, 0x1.0fbb0e147ef76p-3, 0x1.3b1c572f2f550p-3, 0x1.745cf864ee239p-3,
    0x1.c71c7202d876cp-3, 0x1.2492492475f3cp-2, 0x1.9999999999a3dp-2, 0x1.5555555555555p-1};

/// (log(1 + r) - r + r^2 / 2) / (-r^3 / 2) for |r| <= 2^-7, to 56 bits.
inline constexpr double kLogTail[] = {
    -0x1.c726a07dd3b00p-3, 0x1.000599b0ef46fp-2, -0x1.2492491a63858p-2, 0x1.5555554a21e57p-2,
    -0x1.99999999999ebp-2, 0x1.000000000002dp-1, -0x1.5555555555555p-1};

/// (exp(r) - 1 - r) / r^2 for |r| <= 0.003, to 45 bits.
inline constexpr double kExpTail[] = {0x1.111114e6c609ap-7, 0x1.55555c0b520bep-5,
                                      0x1.555555555550dp-3, 0x1.fffffffffff03p-2};

/// The same for |r| <= 0.347, to 58 bits.
inline constexpr double kExpWideTail[] = {
    0x1.1f7350a074034p-29, 0x1.af4e70dd7207dp-26, 0x1.27e4db3f36203p-22, 0x1.71de01f07539bp-19,
    0x1.a01a01a6e448ep-16, 0x1.a01a01abfc8ddp-13, 0x1.6c16c16c162bfp-10, 0x1.11111111100b6p-7,
    0x1.5555555555556p-5,  0x1.5555555555557p-3,  0x1.0000000000000p-1};

/// sin(x) / x in x^2, for |x| <= 1.58, to 35 bits.
inline constexpr double kSine[] = {-0x1.9a2f1d3441339p-26, 0x1.716d8ab470cdbp-19,
                                   -0x1.a017bc265ea1dp-13, 0x1.11110bc29dd8ap-7,
                                   -0x1.555555432e7f4p-3,  0x1.ffffffffd7ba5p-1};

/// atan(x) / x in x^2, for |x| <= 1, to 33 bits.
inline constexpr double kArctangent[] = {
    -0x1.5bcf6e5741041p-11, 0x1.3625e8d6eefb9p-8, -0x1.0354cc23b8650p-6, 0x1.151ab904c9279p-5,
    -0x1.ba035c4e8d652p-5,  0x1.2811fdeff7003p-4, -0x1.6f95036b2d2f5p-4, 0x1.c6533dfc9a77bp-4,
    -0x1.2488519fa5a60p-3,  0x1.999914dc909cfp-3, -0x1.555553f671b9ap-2, 0x1.ffffffff64898p-1};

/// (atan(x) - x) / x^3 in x^2, for |x| <= 0.415, to 57 bits.
inline constexpr double kArctangentTail[] = {
    0x1.09f78488baaf1p-6, -0x1.1ad052d3ca4dap-5, 0x1.74b71ada9e07cp-5, -0x1.ac72123227030p-5,
    0x1.e198eb8836fdfp-5, -0x1.110e7b22d6adap-4, 0x1.3b1392219e38fp-4, -0x1.745d1657912c1p-4,
    0x1.c71c71c2e3cc2p-4, -0x1.249249248d539p-3, 0x1.9999999999950p-3, -0x1.5555555555555p-2};

/// (erf(x) - 2 x / sqrt(pi)) / x^3 in x^2, for |x| <= 1, to 58 bits.
inline constexpr double kErfTail[] = {
    0x1.0f8a27a51ad26p-34, -0x1.3c1e91b012003p-30, 0x1.f8d476ab1a455p-27, -0x1.5f39372686202p-23,
    0x1.b9e2333703249p-20, -0x1.f4d21efdafc7dp-17, 0x1.f9a324ddf0f34p-14, -0x1.c02db3f4735cbp-11,
    0x1.565bcd0e434bbp-8,  -0x1.b82ce312882f8p-6,  0x1.ce2f21a042bd7p-4,  -0x1.812746b0379e7p-2};

/// (log(gamma(2 + t)) - (1 - euler) t) / t^2 for |t| <= 1/2, to 63 bits.
inline constexpr double kLogGammaTail[] = {
    -0x1.053cd872da621p-25, 0x1.11fa5e7c86f7bp-24, -0x1.9ccd7c02d9245p-24, 0x1.b40adb09a1e12p-23,
    -0x1.e3c69f8357e6ap-22, 0x1.012012be3900ap-20, -0x1.11aad44c3e406p-19, 0x1.258f3057730fap-18,
    -0x1.3cbccfc2650d6p-17, 0x1.580e0afa55850p-16, -0x1.78de5adfa4127p-15, 0x1.a127afee53e7dp-14,
    -0x1.d3fd4c7938767p-13, 0x1.0b36af8779ca0p-11, -0x1.38ac5c2bf7600p-10, 0x1.7add6eadb5317p-9,
    -0x1.e404fc218f5fdp-8,  0x1.51322ac7d848ap-6,  -0x1.13e001a557607p-4,  0x1.4a34cc4a60fa6p-2};

/// log2(erfc(x)) / x for 0 <= x <= 4, to 32 bits.
inline constexpr double kLog2Erfc[] = {
    -0x1.453764f5c5aadp-31, 0x1.3d875d73c0324p-26, -0x1.16e1d0a5a9668p-22, 0x1.20b21240b76a4p-19,
    -0x1.7faeb20d69ea6p-17, 0x1.439791417bbc5p-15, -0x1.0e5cd264b47dep-14, -0x1.7bd905acea8b7p-14,
    0x1.dd042358ee4a0p-11,  -0x1.46237abfdc0b0p-9, 0x1.4fa86c69029a6p-12,  0x1.c40fec71505e7p-6,
    -0x1.2fa79604a11a1p-3,  -0x1.d63ed87b44373p-1, -0x1.a0be83d7741c2p+0};

/// erfcx(x) for 0 <= x <= 8.
inline constexpr Piece kErfcx[] = {
    {1,
     0.5,
     {-0x1.a0bd7e124789ep-25, 0x1.6271710be532dp-23, -0x1.05db1b6a56dccp-21, 0x1.a5b7aea9b3669p-20,
      -0x1.4cbe878f81755p-18, 0x1.fb69125beccdfp-17, -0x1.7750686ad68fbp-15, 0x1.0cddb45ba131ap-13,
      -0x1.74290fbfe7a82p-12, 0x1.f05736f898a6ep-11, -0x1.3de720c25fdfdp-9,  0x1.85b049656facap-8,
      -0x1.c7101737808a8p-7,  0x1.f7744f3740990p-6,  -0x1.0605940f2cb90p-4,  0x1.fc9a0570ff8b1p-4,
      -0x1.c6ad7a6f37d15p-3,  0x1.6ff861544dbffp-2,  -0x1.067f263ec85e7p-1,  0x1.3b3bc3c98b0f3p-1}},
    {2.5,
     1.75,
     {-0x1.405d1a85f9803p-34, 0x1.4c8cbc47bb883p-32, -0x1.1a8f75a828021p-30, 0x1.1844abdcfb53bp-28,
      -0x1.14762457ee1aep-26, 0x1.071a868e7c576p-24, -0x1.e91be6189ac2ep-23, 0x1.bc0e120c7ffc7p-21,
      -0x1.88fb375540b54p-19, 0x1.5273fb8b9c64cp-17, -0x1.1b2912ba9fb10p-15, 0x1.cb4c68564028dp-14,
      -0x1.6838884aea6f4p-12, 0x1.106bd5c07ac92p-10, -0x1.8bf716a8ea760p-9,  0x1.13648a11ff98fp-7,
      -0x1.6cb52fe489462p-6,  0x1.c8d0cef0f8112p-5,  -0x1.0c3d538446447p-3,  0x1.23cfc2f1dc7e0p-2}},
    {4.5,
     3.5,
     {-0x1.af718d9e4fbfbp-45, 0x1.2198f0d449b83p-42, -0x1.3c609bfa02ea5p-40, 0x1.9b64b307c18c5p-38,
      -0x1.0c314f21de62fp-35, 0x1.53300f3a3f50ap-33, -0x1.a6358b915dea2p-31, 0x1.02dc31e889298p-28,
      -0x1.384529c283fcfp-26, 0x1.724f9d15a688fp-24, -0x1.af5d64e000533p-22, 0x1.ed2a964acff07p-20,
      -0x1.146bc406b08dap-17, 0x1.2f839e5472138p-15, -0x1.460abd6b2582cp-13, 0x1.5632136d8c8e4p-11,
      -0x1.5e5d7e9899182p-9,  0x1.5d581133378efp-7,  -0x1.5285d2eb1ef74p-5,  0x1.3e0a99a0ee914p-3}},
    {6,
     5.25,
     {-0x1.342813a7ad4dap-53, 0x1.034954a90f563p-50, -0x1.954cf894e1f21p-48, 0x1.4e6414c630f3ap-45,
      -0x1.11c1c81657084p-42, 0x1.bb0db222c2186p-40, -0x1.62e7e6d0335b7p-37, 0x1.195d563234e6fp-34,
      -0x1.b961a3d755772p-32, 0x1.566994a201232p-29, -0x1.06a3ad9741f91p-26, 0x1.8e37530e45936p-24,
      -0x1.2a4352eaabd4dp-21, 0x1.b93f4735cbbc6p-19, -0x1.4230e3ccf878fp-16, 0x1.d03e19aa11379p-14,
      -0x1.49d492a39eb5fp-11, 0x1.cdeae21161624p-9,  -0x1.3e981b3b13590p-6,  0x1.b096face146fep-4}},
    {8,
     7.0,
     {-0x1.759af82588366p-60, 0x1.7fc8351a5d67ep-57, -0x1.6a81cf5385edap-54, 0x1.6f2a5b1b0ee06p-51,
      -0x1.725b1d1bc1841p-48, 0x1.7213359bc9abbp-45, -0x1.6f3320374431fp-42, 0x1.69c659cd30c66p-39,
      -0x1.61d8cc0e63491p-36, 0x1.57884c26839c5p-33, -0x1.4affe415c8e72p-30, 0x1.3c768d84566b7p-27,
      -0x1.2c2db9dd6a0c3p-24, 0x1.1a6f6b7a03ad5p-21, -0x1.078bfe34def6dp-18, 0x1.e7af6eeff686dp-16,
      -0x1.bf5070ee19215p-13, 0x1.96a3de47d5b16p-10, -0x1.6e4b45246f91fp-7,  0x1.46dc6bf900f68p-4}},
};

/// erfinv(x) / x in u = sqrt(-log(1 - x^2)), for 0 <= u <= 28.
inline constexpr Piece kInverseErf[] = {
    {1, 0.5, {-0x1.5e3164ba58130p-25, -0x1.26f1de2fd3ea8p-23, -0x1.9b51305819ed3p-24,
              0x1.f40b8f577fdc4p-22,  0x1.c8925eeb21386p-20,  0x1.1053a1f2fe850p-19,
              -0x1.ea3a679f95448p-19, -0x1.3838c3642dbb4p-16, -0x1.176cf6e2675fbp-15,
              0x1.0a57cd90d4a36p-16,  0x1.d6037158ee51bp-13,  0x1.ae5de84157becp-12,
              0x1.b71449012c008p-13,  -0x1.551e71ec8d07dp-9,  -0x1.ed3a50e2848b9p-8,
              0x1.390c5d9727ee7p-9,   0x1.17dbe82255939p-6,   0x1.fa0ffc77a98e3p-3,
              0x1.e6144f17c3c40p-3,   0x1.e3cbee0658b7ep-1}},
    {1.75,
     1.375,
     {0x1.5165e88612956p-20, -0x1.259e60e02dda8p-19, -0x1.d5fee3d61e59cp-18, 0x1.1ca2e6e076a18p-18,
      0x1.d70e18200a741p-16, 0x1.d3c6502e9cf48p-18,  -0x1.859fe7fdf756ep-14, -0x1.9b9ed7ac1d5cdp-14,
      0x1.06da428422b05p-12, 0x1.1c4fcaa734c1cp-11,  -0x1.f2ae5c7d55e5ap-12, -0x1.2ed010f4fdf8fp-9,
      0x1.26c3241031238p-14, 0x1.1c9b9b14d3807p-7,   0x1.28437c44402b9p-8,   -0x1.e8ffc09cefb6dp-6,
      -0x1.6f2c517a547bfp-5, 0x1.eaa2a3498a5c0p-3,   0x1.60314a4a299b1p-1,   0x1.599171535d40fp+0}},
    {2.5,
     2.125,
     {0x1.79a30f2cb68a1p-20, 0x1.378921409ace0p-19,  -0x1.f848d207a41c1p-18, -0x1.47c84df458482p-18,
      0x1.f3687537f4f63p-16, -0x1.0ccd458cece16p-18, -0x1.a37f2ce2ad551p-14, 0x1.68cd2b488811fp-14,
      0x1.27f55899cbf51p-12, -0x1.0712d3d41a818p-11, -0x1.35420ab22ceeep-11, 0x1.1b4cc3a1edb77p-9,
      0x1.cfe8d686d22c7p-13, -0x1.ea0f44d999628p-8,  0x1.b4ec1fceef648p-8,   0x1.3c7c5f7f08b34p-6,
      -0x1.fff7ec5e13c61p-5, 0x1.6755b5a28d263p-4,   0x1.e078cf811539bp-1,   0x1.f97e5f1a7a107p+0}},
    {3.5, 3.0, {-0x1.b7fd7290632b7p-25, 0x1.57944778d6685p-23, -0x1.6f1fd9491cbf8p-24,
                -0x1.56afda5340e13p-21, 0x1.0c9ce76f82a51p-19, -0x1.bc527e55376dfp-20,
                -0x1.8f27af901c0fbp-18, 0x1.7004b13ce961cp-16, -0x1.7fbf37579f795p-16,
                -0x1.85bda657460f9p-15, 0x1.aeffe334b99c6p-13, -0x1.28e09e4ee8b5ep-12,
                -0x1.38430fdf04474p-13, 0x1.84f3ed619a220p-10, -0x1.d2754fd20f3cfp-9,
                0x1.7495888ec4f72p-8,   -0x1.f4f1c6f0c0db2p-8, 0x1.3582c8114bce4p-7,
                0x1.006dca7a9c22ap+0,   0x1.6a9efbd66eae6p+1}},
    {5, 4.25, {-0x1.8075b12556d20p-33, 0x1.27a3b72c8b547p-31,  -0x1.b85a1930b0df3p-33,
               -0x1.b0d55e7026adep-29, 0x1.cd9af7c065d54p-27,  -0x1.0276e74c8e0ecp-25,
               0x1.b83c2a77096bfp-26,  0x1.9095611805e71p-24,  -0x1.14a27321e1cc2p-21,
               0x1.9004848e38b6bp-20,  -0x1.aefd584a80f09p-19, 0x1.85b81524f35c0p-18,
               -0x1.562d4957c9e2cp-17, 0x1.70c3eec31a44cp-16,  -0x1.0e322e330bbf6p-14,
               0x1.bcf7816bf2f96p-13,  -0x1.3eb627bd51bf6p-11, 0x1.75afae9517719p-11,
               0x1.028defb613f8fp+0,   0x1.05e6fd13251afp+2}},
    {7.5, 6.25, {-0x1.b11948938d606p-47, 0x1.487ee80cf4d3ep-45,  -0x1.1282eea065dfdp-47,
                 -0x1.5e5adc1b73ba0p-46, -0x1.b864a7470acfep-43, 0x1.880b06a5cc8a7p-41,
                 -0x1.818af3c484640p-39, 0x1.2b7b440e19730p-36,  -0x1.e2be58ecc5598p-34,
                 0x1.7c97e992171acp-31,  -0x1.252b9f4f28e05p-28, 0x1.b66d41501dae4p-26,
                 -0x1.3b397b4709747p-23, 0x1.ac55958a3660bp-21,  -0x1.08912afccaf44p-18,
                 0x1.0954299bee39dp-16,  -0x1.98f31b823e547p-16, -0x1.04f291c2c491bp-11,
                 0x1.02658aaef1c33p+0,   0x1.872faa683f095p+2}},
    {11.5, 9.5, {-0x1.f641de79b36d3p-67, 0x1.343d4fb0263eep-63,  -0x1.2843a96bc7db3p-60,
                 0x1.62d0b2b5b9567p-57,  -0x1.aed84f01a5ac4p-54, 0x1.f92a8e816639fp-51,
                 -0x1.23f0871cc90c3p-47, 0x1.4cc1c4ce2d48fp-44,  -0x1.7463ce5b3caf0p-41,
                 0x1.9716a29e133c9p-38,  -0x1.af2502ef5189fp-35, 0x1.b3df186d24f11p-32,
                 -0x1.9817d9a8f1240p-29, 0x1.47a1799521ceep-26,  -0x1.45c0895f527a4p-24,
                 -0x1.13561778e43fep-21, 0x1.4bc184e3b9bbfp-16,  -0x1.8d038442e8d32p-12,
                 0x1.019f159411f80p+0,   0x1.2c66aec509226p+3}},
    {18, 14.75, {-0x1.49c28fe244ee9p-79, 0x1.264ca4c0300e4p-75,  -0x1.8102abcf613a2p-72,
                 0x1.4f82b87052593p-68,  -0x1.2c9b96b705617p-64, 0x1.fe2d64c94d3fcp-61,
                 -0x1.a717cb50aa8b5p-57, 0x1.56244ecfb5578p-53,  -0x1.09be0e18fa4cap-49,
                 0x1.82d78bb343d16p-46,  -0x1.f2e18961cbb5cp-43, 0x1.d831af19f3e48p-40,
                 0x1.1d799358d99d5p-39,  -0x1.0b310eece2bc4p-31, 0x1.03017a23e264fp-26,
                 -0x1.85d2fa5385e1ap-22, 0x1.0b08b0e9737bdp-17,  -0x1.61dbebd2af134p-13,
                 0x1.00edcb9262713p+0,   0x1.d53516429d992p+3}},
    {28, 23.0, {-0x1.ccd895fbea76dp-93, 0x1.2cdb88483b092p-88,  -0x1.10eeedac7facep-84,
                0x1.4e5384be7777bp-80,  -0x1.9e03bc9f67904p-76, 0x1.c470a5ed1a5d4p-72,
                -0x1.a99b58cc3ae5ep-68, 0x1.096483336e279p-64,  0x1.430edca040097p-61,
                -0x1.10314d534bbabp-54, 0x1.6dab6fbf14addp-49,  -0x1.8f0e78557a558p-44,
                0x1.8d4055a4c4358p-39,  -0x1.7868c83746c73p-34, 0x1.5ae0aa23ab9a5p-29,
                -0x1.3b41884cbe52dp-24, 0x1.1dedef28e2ebep-19,  -0x1.067df99f23442p-14,
                0x1.007d20031b3f5p+0,   0x1.6ef358a9f6e04p+4}},
};

} // namespace vx::device
