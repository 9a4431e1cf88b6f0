# Embeds the kernels as text for OpenCL, and builds the same source as C for the host.
