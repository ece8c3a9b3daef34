; A device library with just enough in it for the tests of linking.

define i32 @__vx_nvvm_read_ptx_sreg_tid_x() {
  %wide = call i64 @__vx_csr(i32 3283)
  %id = trunc i64 %wide to i32
  ret i32 %id
}

define i32 @__vx_nvvm_vote_any_sync(i32 %mask, i32 %condition) convergent noinline {
  %wide = zext i32 %condition to i64
  %any = call i64 @__vx_vote_any(i64 %wide)
  %result = trunc i64 %any to i32
  ret i32 %result
}

define float @__nv_sinf(float %x) {
  %rest = frem float %x, 6.0
  ret float %rest
}

define float @__nv_fmodf(float %x, float %y) {
  ret float %x
}

define void @never_needed() {
  ret void
}

declare i64 @__vx_csr(i32)
declare i64 @__vx_vote_any(i64)
