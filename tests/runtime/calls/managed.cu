// A module for the one call that wants a managed variable.
extern "C" {
__managed__ int variable;
__global__ void work() { ++variable; }
}
