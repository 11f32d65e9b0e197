#include "kernels/device/device.h"

#include "kernels/device/cpu.h"
#include "kernels/device/cuda.h"

struct mr_device *mr_device_open(const struct mr_device_spec *spec, struct mr_error *error)
{
    return spec->kind == MR_DEVICE_CUDA ? mr_cuda_open(spec, error) : mr_cpu_open(spec, error);
}

void mr_device_close(struct mr_device *device)
{
    if (device) {
        device->ops->close(device);
    }
}

void *mr_device_alloc(struct mr_device *device, size_t bytes, struct mr_error *error)
{
    return device->ops->alloc(device, MR_MAX(bytes, 1), error);
}

void mr_device_free(struct mr_device *device, void *memory)
{
    if (memory) {
        device->ops->free(device, memory);
    }
}

bool mr_device_copy(struct mr_device *device, void *to, const void *from, size_t bytes,
                    struct mr_error *error)
{
    return bytes == 0 || device->ops->copy(device, to, from, bytes, error);
}

bool mr_device_fill(struct mr_device *device, void *memory, int byte, size_t bytes,
                    struct mr_error *error)
{
    return bytes == 0 || device->ops->fill(device, memory, byte, bytes, error);
}

bool mr_device_run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                   struct mr_error *error)
{
    return device->ops->run(device, launch, elapsed_ms, error);
}

struct mr_kernel_resources mr_device_prepare(struct mr_device *device,
                                             const struct mr_kernel *kernel)
{
    return device->ops->prepare(device, kernel);
}

struct mr_clock_reading mr_device_read_clock(struct mr_device *device)
{
    return device->ops->read_clock ? device->ops->read_clock(device) : (struct mr_clock_reading){0};
}

bool mr_buffer_reserve(struct mr_buffer *buffer, struct mr_device *device, size_t bytes,
                       struct mr_error *error)
{
    if (buffer->memory && buffer->bytes >= bytes) {
        return true;
    }
    mr_buffer_destroy(buffer, device);
    buffer->memory = mr_device_alloc(device, bytes, error);
    buffer->bytes = buffer->memory ? bytes : 0;
    return buffer->memory != NULL;
}

void mr_buffer_destroy(struct mr_buffer *buffer, struct mr_device *device)
{
    mr_device_free(device, buffer->memory);
    *buffer = (struct mr_buffer){0};
}
