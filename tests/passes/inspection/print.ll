; RUN: vx-opt -passes=retarget,lower-atomics,tidy -print-before=lower-atomics \
; RUN:   -print-after=lower-atomics %s 2>&1 >/dev/null \
; RUN:   | FileCheck %s --check-prefix=MODULE --implicit-check-not="IR Dump"

; MODULE: *** IR Dump Before lower-atomics on [module] ***
; MODULE: atomicrmw add ptr %cell, i8 1
; MODULE: define void @_Z5maybePii(
; MODULE: *** IR Dump After lower-atomics on [module] ***
; MODULE: cmpxchg

; Inside the code generator, a step sees one function at a time: first its IR, then its machine code.
; RUN: vx-opt -passes=retarget,lower-atomics -emit-assembly -print-function='maybe(int*' \
; RUN:   -print-before=guard-branches -print-after=retarget,guard-branches,tighten-regions %s \
; RUN:   2>&1 >/dev/null \
; RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not="IR Dump" --implicit-check-not=byte_add

; ONE: *** IR Dump After retarget on _Z5maybePii ***
; ONE: *** IR Dump Before guard-branches on _Z5maybePii ***
; ONE-NOT: # split
; ONE: *** IR Dump After guard-branches on _Z5maybePii ***
; ONE: asm sideeffect "{{.*}}# split"
; ONE: *** IR Dump After tighten-regions on _Z5maybePii ***
; ONE: INLINEASM {{.*}}# split

; RUN: not vx-opt -print-after=tidy,nonsense %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not vx-opt -passes=nonsense %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: unknown step 'nonsense'

; RUN: not vx-opt -passes=tighten-regions %s 2>&1 | FileCheck %s --check-prefix=MACHINE
; MACHINE: error: 'tighten-regions' works on machine code, so only -emit-assembly runs it

define i8 @byte_add(ptr %cell) {
  %old = atomicrmw add ptr %cell, i8 1 monotonic
  ret i8 %old
}

define void @_Z5maybePii(ptr %cell, i32 %n) {
entry:
  %wanted = icmp eq i32 %n, 3
  br i1 %wanted, label %write, label %end
write:
  store i32 1, ptr %cell
  br label %end
end:
  ret void
}
