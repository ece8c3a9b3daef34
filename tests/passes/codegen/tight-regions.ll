; RUN: vx-opt -passes=retarget -emit-assembly %s | FileCheck %s

; The value for the empty side is set before the split, where the warp does it once.
; CHECK-LABEL: nothing_follows_a_split:
; CHECK: li {{.*}}, 77
; CHECK: # split
; CHECK-NEXT: #NO_APP
; CHECK-NEXT: {{beqz|bnez}}
define i64 @nothing_follows_a_split(i1 %which, ptr %cell) {
entry:
  br i1 %which, label %load, label %done
load:
  %loaded = load volatile i64, ptr %cell
  br label %done
done:
  %result = phi i64 [ 77, %entry ], [ %loaded, %load ]
  ret i64 %result
}

; CHECK-LABEL: nothing_follows_a_pred:
; CHECK: # pred
; CHECK-NEXT: #NO_APP
; CHECK-NEXT: {{beqz|bnez}}
define float @nothing_follows_a_pred(ptr %first, i64 %count) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %cell = getelementptr float, ptr %first, i64 %index
  %term = load float, ptr %cell
  %total = fadd float %sum, %term
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret float %total
}
