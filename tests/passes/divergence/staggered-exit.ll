; Lanes enter the cycle at two places, so they leave it with different counts, although every
; branch inside it is uniform.
; RUN: vx-opt -passes=divergence %s | FileCheck %s

declare i64 @__vx_csr(i32)
declare void @work(i32)

; CHECK-LABEL: @staggered_exit(
; CHECK: %is_two = icmp
; CHECK-NOT: br
; CHECK: # split
define void @staggered_exit(i32 %fuel, i1 %again, i1 %spin) "vx-kernel" {
entry:
  %lane = call i64 @__vx_csr(i32 u0xCC0)
  %odd = trunc i64 %lane to i1
  br i1 %odd, label %first, label %second
first:
  %start = phi i32 [ %fuel, %entry ], [ %rest, %test ]
  br label %inner
inner:
  %count = phi i32 [ %start, %first ], [ %less, %inner.latch ]
  %less = add i32 %count, -1
  %empty = icmp eq i32 %less, 0
  br i1 %empty, label %end, label %inner.latch
inner.latch:
  br i1 %spin, label %inner, label %second
second:
  %left = phi i32 [ %fuel, %entry ], [ %less, %inner.latch ]
  %rest = add i32 %left, -1
  %spent = icmp eq i32 %rest, 0
  br i1 %spent, label %end, label %test
test:
  br i1 %again, label %first, label %after
after:
  %is_two = icmp eq i32 %left, 2
  br i1 %is_two, label %end, label %last
last:
  call void @work(i32 1)
  br label %end
end:
  ret void
}
