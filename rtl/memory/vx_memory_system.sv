// All that lies between the cores' caches and the AXI port.
//
//   first-level caches -+-> arbiter -> second-level cache -> AXI manager
//   region walker ------+
//   launches' fences ---+

module vx_memory_system
  import vx_config_pkg::*;
  import vx_isa_pkg::*;
  import vx_memory_pkg::*;
#(
  parameter int unsigned Ports = 2
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,

  input  address_t                    region_table_i,
  input  logic [31:0]                 region_count_i,
  output address_t                    region_table_in_use_o,
  // As on vx_l2_cache.
  input  cache_size_t                 l2_size_i,
  input  logic                        clean_i,
  output logic                        host_wrote_o,
  output logic                        idle_o,
  output logic [NumCounters-1:0]      events_o,

  // From vx_launch_control.
  input  logic                        fence_valid_i,
  output logic                        fence_ready_o,
  input  logic                        fence_is_awaited_i,
  output logic                        fenced_o,

  // From the cores.
  input  logic [Ports-1:0]            walk_i,
  input  word_address_t               walk_word_i[Ports],
  output logic [Ports-1:0]            walk_done_o,
  output region_t                     walk_region_o,
  input  logic [Ports-1:0]            request_valid_i,
  output logic [Ports-1:0]            request_ready_o,
  input  memory_request_t [Ports-1:0] request_i,
  output logic [Ports-1:0]            response_valid_o,
  output line_t                       response_o,
  output logic [Ports-1:0]            snoop_o,
  output line_address_t               snoop_line_o,

  // AXI.
  output logic                        awvalid_o,
  input  logic                        awready_i,
  output address_t                    awaddr_o,
  output logic                        wvalid_o,
  input  logic                        wready_i,
  output line_t                       wdata_o,
  output strobes_t                    wstrb_o,
  input  logic                        bvalid_i,
  output logic                        bready_o,
  output logic                        arvalid_o,
  input  logic                        arready_i,
  output address_t                    araddr_o,
  input  logic                        rvalid_i,
  output logic                        rready_o,
  input  line_t                       rdata_i
);

  localparam int unsigned InFlight    = 64;
  localparam int unsigned AxiInFlight = 32;

  logic walker_idle, l2_idle, axi_idle;
  logic l2_hit, l2_miss, axi_reads, axi_writes;

  // The walker and the fences are the arbiter's last clients.
  memory_request_t request, walker_request;
  logic            walker_valid, walker_ready, walker_response_valid, unused_fence_response;
  logic [1:0]      unused_snoops;

  logic [$clog2(Ports+2)-1:0] winner, l2_client, response_client;

  always_comb begin
    request = '0;
    if (32'(winner) == Ports + 1) begin
      request.op         = MemoryFence;
      request.is_awaited = fence_is_awaited_i;
    end else if (32'(winner) == Ports) begin
      request = walker_request;
    end else if (request_valid_i != '0) begin
      request = request_i[$clog2(Ports)'(winner)];
    end
  end

  vx_region_walker #(.Clients(Ports)) u_walker (
    .clk_i, .rst_ni, .table_i(region_table_i), .table_entries_i(region_count_i),
    .table_in_use_o(region_table_in_use_o),
    .walk_i, .word_i(walk_word_i), .done_o(walk_done_o), .region_o(walk_region_o),
    .request_valid_o(walker_valid), .request_ready_i(walker_ready), .request_o(walker_request),
    .response_valid_i(walker_response_valid), .response_i(response_o),
    .idle_o(walker_idle)
  );

  logic            l2_valid, l2_ready, l2_response_valid;
  logic            axi_valid, axi_ready, write_valid, write_ready, fill_valid, fill_ready;
  memory_request_t l2_request;
  port_request_t   axi_request;
  marked_line_t    written;
  line_t           fill;

  vx_memory_arbiter #(.Clients(Ports + 2)) u_arbiter (
    .clk_i, .rst_ni,
    .request_valid_i({fence_valid_i, walker_valid, request_valid_i}),
    .request_ready_o({fence_ready_o, walker_ready, request_ready_o}),
    .winner_o(winner), .request_i(request),
    .response_valid_o({unused_fence_response, walker_response_valid, response_valid_o}),
    .snoop_o({unused_snoops, snoop_o}), .snoop_line_o,
    .next_request_valid_o(l2_valid), .next_request_ready_i(l2_ready), .next_request_o(l2_request),
    .next_request_client_o(l2_client),
    .next_response_valid_i(l2_response_valid), .next_response_client_i(response_client)
  );

  vx_l2_cache #(.Bytes(L2CacheBytes), .Clients(Ports + 2), .InFlight(InFlight)) u_l2_cache (
    .clk_i, .rst_ni, .size_i(l2_size_i), .clean_i, .host_wrote_o,
    .request_valid_i(l2_valid), .request_ready_o(l2_ready), .request_i(l2_request),
    .request_client_i(l2_client),
    .response_valid_o(l2_response_valid), .response_o, .response_client_o(response_client),
    .port_valid_o(axi_valid), .port_ready_i(axi_ready), .port_request_o(axi_request),
    .write_valid_o(write_valid), .write_ready_i(write_ready), .write_o(written),
    .fill_valid_i(fill_valid), .fill_ready_o(fill_ready), .fill_i(fill),
    .idle_o(l2_idle), .read_hit_o(l2_hit), .read_miss_o(l2_miss)
  );

  vx_axi_manager #(.InFlight(AxiInFlight)) u_axi_manager (
    .clk_i, .rst_ni,
    .request_valid_i(axi_valid), .request_ready_o(axi_ready), .request_i(axi_request),
    .write_valid_i(write_valid), .write_ready_o(write_ready), .write_i(written),
    .response_valid_o(fill_valid), .response_ready_i(fill_ready), .response_o(fill),
    .awvalid_o, .awready_i, .awaddr_o, .wvalid_o, .wready_i, .wdata_o, .wstrb_o,
    .bvalid_i, .bready_o, .arvalid_o, .arready_i, .araddr_o, .rvalid_i, .rready_o, .rdata_i,
    .idle_o(axi_idle), .fenced_o, .reads_o(axi_reads), .writes_o(axi_writes)
  );

  assign idle_o = walker_idle && !l2_valid && l2_idle && axi_idle;

  always_comb begin
    events_o                      = '0;
    events_o[CounterL2Hits]       = l2_hit;
    events_o[CounterL2Misses]     = l2_miss;
    events_o[CounterMemoryReads]  = axi_reads;
    events_o[CounterMemoryWrites] = axi_writes;
  end

endmodule
