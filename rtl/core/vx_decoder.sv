// Turns an instruction word into the controls of the unit that executes it. vx_isa_pkg, which is
// generated from the instruction table, recognises the word and says which fields it has; the
// functions here say what it means.

module vx_decoder
  import vx_isa_pkg::*;
  import vx_fpu_pkg::*;
  import vx_tensor_pkg::*;
  import vx_memory_pkg::*;
  import vx_core_pkg::*;
(
  input  logic        valid_i,
  input  logic [31:0] word_i,
  // An illegal instruction unless valid_i.
  output decoded_t    decoded_o
);

  function automatic logic [31:0] immediate_in(logic [31:0] w, immediate_e kind);
    case (kind)
      ImmediateI:   return {{20{w[31]}}, w[31:20]};
      ImmediateS:   return {{20{w[31]}}, w[31:25], w[11:7]};
      ImmediateB:   return {{20{w[31]}}, w[7], w[30:25], w[11:8], 1'b0};
      ImmediateJ:   return {{12{w[31]}}, w[19:12], w[20], w[30:21], 1'b0};
      ImmediateU:   return {w[31:12], 12'b0};
      ImmediateCsr: return {27'b0, w[19:15]};
      default:      return '0;
    endcase
  endfunction

  function automatic register_t register_in(register_file_e file, logic [4:0] number);
    return file == FileNone ? '0 : {file == FileFloat, number};
  endfunction

  // Each of these fills in one unit's controls, and tells whether the opcode is that unit's.

  function automatic logic decode_control(opcode_e opcode, output control_op_t op);
    op = '0;
    case (opcode)
      OpBeq, OpBne, OpBlt, OpBge, OpBltu, OpBgeu:
                                     op.fn = ControlBranch;
      OpJal:                         op.fn = ControlJump;
      OpJalr:                        op.fn = ControlJumpRegister;
      OpEcall:                       op.fn = ControlCall;
      OpEbreak:                      op.fn = ControlBreakpoint;
      OpMret:                        op.fn = ControlReturn;
      OpTmc:                         op.fn = ControlSetMask;
      OpPred, OpPredN:               op.fn = ControlPredicate;
      OpSplit, OpSplitN:             op.fn = ControlSplit;
      OpJoin:                        op.fn = ControlJoin;
      OpBar, OpBarArrive, OpBarWait: op.fn = ControlBarrier;
      OpWspawn:                      op.fn = ControlSpawn;
      OpWsync:                       op.fn = ControlNothing;
      default:                       op.fn = ControlIllegal;
    endcase
    op.compare = opcode inside {OpBlt, OpBge}   ? CompareLess :
                 opcode inside {OpBltu, OpBgeu} ? CompareLessUnsigned : CompareEqual;
    op.negate  = opcode inside {OpBne, OpBge, OpBgeu, OpPredN, OpSplitN};
    op.arrives = opcode != OpBarWait;
    op.waits   = opcode != OpBarArrive;
    return op.fn != ControlIllegal;
  endfunction

  function automatic logic decode_csr(opcode_e opcode, logic [31:0] word, output csr_op_t op);
    logic has_operand = word[19:15] != '0;
    op = '{access: CsrRead, number: word[31:20]};
    case (opcode)
      OpCsrrw, OpCsrrwi: op.access = CsrWrite;
      OpCsrrs, OpCsrrsi: op.access = has_operand ? CsrSet : CsrRead;
      OpCsrrc, OpCsrrci: op.access = has_operand ? CsrClear : CsrRead;
      default:           return 1'b0;
    endcase
    return 1'b1;
  endfunction

  function automatic logic decode_load_store(opcode_e opcode, logic [31:0] word,
                                             output load_store_op_t op);
    op = '{access: AccessAtomic, atomic: AtomicCompareSwap, size: size_e'(word[13:12]),
           fill: FillSign};
    if (opcode inside {OpLbu, OpLhu, OpLwu}) op.fill = FillZeros;
    if (opcode inside {OpFlh, OpFlw}) op.fill = FillOnes;
    case (opcode)
      OpLb, OpLh, OpLw, OpLd, OpLbu, OpLhu, OpLwu, OpFlh, OpFlw, OpFld:
                              op.access = AccessLoad;
      OpSb, OpSh, OpSw, OpSd, OpFsh, OpFsw, OpFsd:
                              op.access = AccessStore;
      OpFence, OpFenceTso:    op.access = AccessFence;
      OpLrW, OpLrD:           op.access = AccessLoadReserved;
      OpScW, OpScD:           op.access = AccessStoreConditional;
      OpAmoswapW, OpAmoswapD: op.atomic = AtomicSwap;
      OpAmoaddW, OpAmoaddD:   op.atomic = AtomicAdd;
      OpAmoxorW, OpAmoxorD:   op.atomic = AtomicXor;
      OpAmoandW, OpAmoandD:   op.atomic = AtomicAnd;
      OpAmoorW, OpAmoorD:     op.atomic = AtomicOr;
      OpAmominW, OpAmominD:   op.atomic = AtomicMin;
      OpAmomaxW, OpAmomaxD:   op.atomic = AtomicMax;
      OpAmominuW, OpAmominuD: op.atomic = AtomicMinUnsigned;
      OpAmomaxuW, OpAmomaxuD: op.atomic = AtomicMaxUnsigned;
      OpAmocasW, OpAmocasD:   op.atomic = AtomicCompareSwap;
      default:                return 1'b0;
    endcase
    return 1'b1;
  endfunction

  // The multiplier and the divider use `op` too.
  function automatic logic decode_alu(opcode_e opcode, output integer_op_t op);
    op.fn               = AluAdd;
    op.adds_pc          = opcode == OpAuipc;
    op.is_32            = opcode inside {OpAddw, OpAddiw, OpSubw, OpSllw, OpSlliw, OpSrlw, OpSrliw,
                                         OpSraw, OpSraiw, OpMulw, OpDivw, OpDivuw, OpRemw, OpRemuw};
    op.b_is_signed      = opcode inside {OpMulh, OpDiv, OpDivw, OpRem, OpRemw};
    op.a_is_signed      = op.b_is_signed || opcode == OpMulhsu;
    op.takes_other_half = opcode inside {OpMulh, OpMulhsu, OpMulhu, OpRem, OpRemu, OpRemw, OpRemuw};
    case (opcode)
      OpAdd, OpAddi, OpAddw, OpAddiw, OpLui, OpAuipc:
                                      op.fn = AluAdd;
      OpSub, OpSubw:                  op.fn = AluSubtract;
      OpSll, OpSlli, OpSllw, OpSlliw: op.fn = AluShiftLeft;
      OpSrl, OpSrli, OpSrlw, OpSrliw: op.fn = AluShiftRight;
      OpSra, OpSrai, OpSraw, OpSraiw: op.fn = AluShiftRightSigned;
      OpSlt, OpSlti:                  op.fn = AluLess;
      OpSltu, OpSltiu:                op.fn = AluLessUnsigned;
      OpXor, OpXori:                  op.fn = AluXor;
      OpOr, OpOri:                    op.fn = AluOr;
      OpAnd, OpAndi:                  op.fn = AluAnd;
      OpCzeroEqz:                     op.fn = AluZeroIfZero;
      OpCzeroNez:                     op.fn = AluZeroIfNotZero;
      default:                        return 1'b0;
    endcase
    return 1'b1;
  endfunction

  function automatic logic decode_fpu(opcode_e opcode, logic [31:0] word, logic has_rounding,
                                      output fpu_op_t op);
    op.fn                = FpuAdd;
    op.format            = format_e'(word[26:25]);
    op.source_format     = format_e'(word[21:20]);
    op.rounding          = has_rounding ? rounding_e'(word[14:12]) : RoundNearestEven;
    op.integer_is_64     = word[21];
    op.integer_is_signed = !word[20];
    op.negate_product    = opcode inside {OpFnmsubS, OpFnmsubD, OpFnmaddS, OpFnmaddD};
    op.negate_addend     = opcode inside {OpFsubS, OpFsubD, OpFmsubS, OpFmsubD, OpFnmaddS,
                                          OpFnmaddD};
    case (opcode)
      OpFaddS, OpFaddD, OpFsubS, OpFsubD:
                                 op.fn = FpuAdd;
      OpFmulS, OpFmulD:          op.fn = FpuMultiply;
      OpFmaddS, OpFmaddD, OpFmsubS, OpFmsubD, OpFnmsubS, OpFnmsubD, OpFnmaddS, OpFnmaddD:
                                 op.fn = FpuMultiplyAdd;
      OpFdivS, OpFdivD:          op.fn = FpuDivide;
      OpFsqrtS, OpFsqrtD:        op.fn = FpuSquareRoot;
      OpFsgnjS, OpFsgnjD:        op.fn = FpuCopySign;
      OpFsgnjnS, OpFsgnjnD:      op.fn = FpuCopyOppositeSign;
      OpFsgnjxS, OpFsgnjxD:      op.fn = FpuXorSign;
      OpFminS, OpFminD:          op.fn = FpuMin;
      OpFmaxS, OpFmaxD:          op.fn = FpuMax;
      OpFeqS, OpFeqD:            op.fn = FpuEqual;
      OpFltS, OpFltD:            op.fn = FpuLess;
      OpFleS, OpFleD:            op.fn = FpuLessOrEqual;
      OpFclassS, OpFclassD:      op.fn = FpuClassify;
      OpFcvtWS, OpFcvtWuS, OpFcvtLS, OpFcvtLuS, OpFcvtWD, OpFcvtWuD, OpFcvtLD, OpFcvtLuD:
                                 op.fn = FpuToInteger;
      OpFcvtSW, OpFcvtSWu, OpFcvtSL, OpFcvtSLu, OpFcvtDW, OpFcvtDWu, OpFcvtDL, OpFcvtDLu:
                                 op.fn = FpuFromInteger;
      OpFcvtSD, OpFcvtDS, OpFcvtSH, OpFcvtHS, OpFcvtDH, OpFcvtHD:
                                 op.fn = FpuConvert;
      OpFmvXW, OpFmvXD, OpFmvXH: op.fn = FpuMoveToInteger;
      OpFmvWX, OpFmvDX, OpFmvHX: op.fn = FpuMoveFromInteger;
      default:                   return 1'b0;
    endcase
    return 1'b1;
  endfunction

  function automatic logic decode_tensor(opcode_e opcode, output tensor_op_t op);
    op = '0;
    case (opcode)
      OpMmaTf32: op.factor = FactorTf32;
      OpMmaF16:  op.factor = FactorHalf;
      OpMmaBf16: op.factor = FactorBfloat;
      OpMmaS8:   op.factor = FactorS8;
      OpMmaU8:   op.factor = FactorU8;
      OpMmaS4:   op.factor = FactorS4;
      OpMmaU4:   op.factor = FactorU4;
      default:   return 1'b0;
    endcase
    return 1'b1;
  endfunction

  function automatic logic decode_cross_lane(opcode_e opcode, output cross_lane_e op);
    op = VoteAll;
    case (opcode)
      OpVoteAll:    op = VoteAll;
      OpVoteAny:    op = VoteAny;
      OpVoteUni:    op = VoteUniform;
      OpVoteBallot: op = VoteBallot;
      OpShflUp:     op = ShuffleUp;
      OpShflDown:   op = ShuffleDown;
      OpShflBfly:   op = ShuffleXor;
      OpShflIdx:    op = ShuffleIndex;
      default:      return 1'b0;
    endcase
    return 1'b1;
  endfunction

  function automatic decoded_t decode(logic [31:0] word);
    opcode_e             opcode = opcode_of(word);
    fields_t             fields = fields_of(opcode);
    logic [NumUnits-1:0] units;
    decoded_t            d;

    units[UnitControl]    = decode_control(opcode, d.control);
    units[UnitCsr]        = decode_csr(opcode, word, d.csr);
    units[UnitLoadStore]  = decode_load_store(opcode, word, d.load_store);
    units[UnitAlu]        = decode_alu(opcode, d.arithmetic);
    units[UnitMultiplier] = opcode inside {OpMul, OpMulw, OpMulh, OpMulhsu, OpMulhu};
    units[UnitDivider]    = opcode inside {OpDiv, OpDivu, OpDivw, OpDivuw,
                                           OpRem, OpRemu, OpRemw, OpRemuw};
    units[UnitFpu]        = decode_fpu(opcode, word, fields.has_rounding, d.fpu);
    units[UnitTensor]     = decode_tensor(opcode, d.tensor);
    units[UnitCrossLane]  = decode_cross_lane(opcode, d.cross_lane);
    // What no unit claims falls to UnitControl, as ControlIllegal.
    d.unit = unit_e'(vx_bits_pkg::lowest_one(32'(units)));

    d.has_immediate        = fields.immediate != ImmediateNone;
    d.immediate            = immediate_in(word, fields.immediate);
    d.registers.rd         = register_in(fields.rd, word[11:7]);
    d.registers.sources[0] = register_in(fields.rs1, word[19:15]);
    d.registers.sources[1] = register_in(fields.rs2, word[24:20]);
    d.registers.sources[2] = register_in(fields.rs3, word[31:27]);
    if (opcode inside {OpAmocasW, OpAmocasD}) d.registers.sources[2] = d.registers.rd;

    // The other units write even x0, so that the scoreboard follows all their side effects.
    d.registers.writes_rd = d.unit inside {UnitControl, UnitCsr} ? d.registers.rd != '0
                                                                 : fields.rd != FileNone;
    if (units[UnitTensor]) d.registers = registers_of_step(d.tensor.step);
    d.drains = opcode inside {OpWsync, OpLrW, OpLrD, OpScW, OpScD} ||
               (d.unit == UnitCsr && d.csr.number inside {CsrFflags, CsrFcsr});
    return d;
  endfunction

  always_comb begin
    decoded_o = '0;
    if (valid_i) decoded_o = decode(word_i);
  end

endmodule
