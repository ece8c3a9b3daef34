/* NVTX's marks and ranges. They speak to an attached profiler. There is never one, so they behave
 * as NVIDIA's do without one. */
#ifndef __VXCC_NVTOOLSEXT_H__
#define __VXCC_NVTOOLSEXT_H__

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_UNICODE = 2,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static __inline__ void nvtxMarkA(const char *message) {}
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t *event) {}
static __inline__ int nvtxRangePushA(const char *message) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t *event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char *message) { return 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) { return 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) {}
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char *name) {}
static __inline__ void nvtxMarkW(const wchar_t *message) {}
static __inline__ int nvtxRangePushW(const wchar_t *message) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartW(const wchar_t *message) { return 0; }
static __inline__ void nvtxNameOsThreadW(uint32_t thread, const wchar_t *name) {}
static __inline__ void nvtxInitialize(const void *reserved) {}
static __inline__ void nvtxNameCategoryA(uint32_t category, const char *name) {}
static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char *name) { return NULL; }
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                               const char *text) {
  return NULL;
}
static __inline__ void nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category,
                                               const char *name) {}
static __inline__ void nvtxNameCategoryW(uint32_t category, const wchar_t *name) {}
static __inline__ nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t *name) { return NULL; }
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain,
                                                               const wchar_t *text) {
  return NULL;
}
static __inline__ void nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category,
                                               const wchar_t *name) {}
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t *event) {}
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                            const nvtxEventAttributes_t *event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                       const nvtxEventAttributes_t *event) {
  return 0;
}
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA

#endif
