; RUN: vx-opt -passes=check-alignment %s | FileCheck %s --implicit-check-not="lh zero"

@tile = internal addrspace(3) global [64 x float] poison, align 4

; CHECK-LABEL: @one_for_a_base(
; CHECK: ptrtoint ptr %rows
; CHECK: and i64 {{%.*}}, 15
; CHECK: "lh zero, 0($0) # note 25 0 16 load"
; CHECK: load <4 x float>, ptr %row,
define void @one_for_a_base(ptr %rows, i64 %index) {
  %row = getelementptr <4 x float>, ptr %rows, i64 %index
  %value = load <4 x float>, ptr %row, align 16
  %next = getelementptr i8, ptr %row, i64 48
  store <4 x float> %value, ptr %next, align 16
  ret void
}

; CHECK-LABEL: @parts_of_a_pair(
; CHECK: "lh zero, 0($0) # note 25 0 8 store"
define void @parts_of_a_pair(ptr %pair) {
  store i32 1, ptr %pair, align 8
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 2, ptr %second, align 4
  ret void
}

; A store that may alias keeps the loads apart on a GPU too.
; CHECK-LABEL: @no_vector(
define float @no_vector(ptr %pair, ptr %other) {
  %x = load float, ptr %pair, align 16
  store float %x, ptr %other, align 4
  %second = getelementptr i8, ptr %pair, i64 4
  %y = load float, ptr %second, align 4
  ret float %y
}

; CHECK-LABEL: @proved_round_a_loop(
define void @proved_round_a_loop(i64 %lane, i1 %wraps, i1 %more) {
entry:
  %first = getelementptr [4 x float], ptr addrspace(3) @tile, i64 %lane
  br label %loop
loop:
  %at = phi ptr addrspace(3) [ %first, %entry ], [ %next, %loop ]
  store <4 x float> zeroinitializer, ptr addrspace(3) %at, align 16
  %step = select i1 %wraps, i64 -96, i64 32
  %next = getelementptr i8, ptr addrspace(3) %at, i64 %step
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only the first store has both a steady remainder and a place in every iteration.
; CHECK-LABEL: @hoisted(
; CHECK: lh zero
; CHECK: {{^}}loop:
; CHECK: store {{.*}} %steady
; CHECK: lh zero
; CHECK: store {{.*}} %drifting
; CHECK: {{^}}maybe:
; CHECK: lh zero
define void @hoisted(ptr %a, ptr %b, ptr %c, i1 %stores, i1 %more) {
entry:
  br label %loop
loop:
  %steady = phi ptr [ %a, %entry ], [ %steady.next, %latch ]
  %drifting = phi ptr [ %b, %entry ], [ %drifting.next, %latch ]
  store <2 x i64> zeroinitializer, ptr %steady, align 16
  store <2 x i64> zeroinitializer, ptr %drifting, align 16
  br i1 %stores, label %maybe, label %latch
maybe:
  store <2 x i64> zeroinitializer, ptr %c, align 16
  br label %latch
latch:
  %steady.next = getelementptr i8, ptr %steady, i64 32
  %drifting.next = getelementptr i8, ptr %drifting, i64 24
  br i1 %more, label %loop, label %done
done:
  ret void
}
