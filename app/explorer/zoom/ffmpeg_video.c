#include "app/explorer/zoom/ffmpeg_video.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/support/file_name.h"

#define MONITOR_EVERY_MS 50
#define LAST_MESSAGE_S 10.0 /* how long to wait for a failing ffmpeg's message */
#define SOCKET_BYTES (4 << 20)
#define BITS_PER_PIXEL 2.0 /* for an encoder that knows only bit rates */
#define MOST_BIT_RATE 2e8

/* Up to ffmpeg 7.0 the file's colour tags come from output options, and later from the frames. */
#define TO_TAGGED_YUV                                                                              \
    "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,"                              \
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"

/* ffmpeg must be told the container, as the file's name is temporary. It then picks the codec. */
static const struct container {
    const char *extension, *format, *flags;
    bool is_vp9; /* otherwise H.264, or whatever an ffmpeg without libx264 falls back to */
} containers[] = {
    {".mp4", "mp4", "+faststart", false},
    {".mov", "mov", "+faststart", false},
    {".mkv", "matroska", NULL, false},
    {".webm", "webm", NULL, true},
};

static const struct container *find_container(const char *path)
{
    for (size_t i = 0; i < MR_COUNT(containers); i++) {
        if (mr_file_name_ends_in(path, containers[i].extension)) {
            return &containers[i];
        }
    }
    return NULL;
}

bool mr_video_check(const struct mr_film *film, const char *path, struct mr_error *error)
{
    if (!find_container(path)) {
        return MR_FAIL(
            error, "'%.200s' must end in .mp4, .mkv, .mov or .webm; or in /, for a folder of PNGs",
            path);
    }
    return (film->size.width % 2 == 0 && film->size.height % 2 == 0) ||
           MR_FAIL(error, "--size: a video's sides must be even, and %ux%u has an odd one",
                   film->size.width, film->size.height);
}

/* The URL to which ffmpeg is to write. ffmpeg inherits `descriptor`, a copy of the output's. */
static char *output_url(const struct mr_output *output, int descriptor)
{
    if (output->temporary) {
        return g_strconcat("file:", output->temporary, NULL);
    }
    /* Opened as a file, an output that already holds something would be truncated. */
    bool appends = fcntl(descriptor, F_GETFL) & O_APPEND || lseek(descriptor, 0, SEEK_CUR) > 0;
    return g_strdup_printf(appends ? "pipe:%d" : "file:/proc/self/fd/%d", descriptor);
}

static bool start_ffmpeg(struct mr_video *video, const struct container *container, int input,
                         struct mr_error *error)
{
    const struct mr_film *film = video->film;
    int descriptor = dup(fileno(video->output.file));
    if (descriptor < 0) {
        return mr_output_fail(&video->output, error);
    }
    double bits = BITS_PER_PIXEL * (double)mr_size_pixels(film->size) * film->fps;
    g_autofree char *size = g_strdup_printf("%ux%u", film->size.width, film->size.height);
    g_autofree char *fps = g_strdup_printf("%.9g", film->fps);
    g_autofree char *bit_rate =
        g_strdup_printf("%.0f", container->is_vp9 ? 0 : fmin(bits, MOST_BIT_RATE));
    g_autofree char *url = output_url(&video->output, descriptor);
    // clang-format off
    const char *arguments[64] = {
        "ffmpeg", "-nostdin", "-loglevel", "error",
        "-xerror", /* without this, a full disk at the file's end still gives status 0 */
        "-f", "rawvideo", "-pixel_format", "rgb0", "-video_size", size, "-framerate", fps,
        "-i", "pipe:0", "-vf", (TO_TAGGED_YUV),
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
        /* The quality: x264 and VP9 obey -crf, MPEG-4 obeys -q:v, and OpenH264 obeys -b:v. */
        "-crf", "18", "-q:v", "2", "-b:v", bit_rate,
        "-f", container->format, "-y"};
    // clang-format on
    const char **next = arguments + g_strv_length((char **)arguments);
    if (container->flags) {
        *next++ = "-movflags";
        *next++ = container->flags;
    }
    *next = url;
    struct mr_process_request request = {arguments, .input = &input};
    bool ok = mr_process_start(&video->ffmpeg, &request, error);
    close(descriptor);
    return ok;
}

bool mr_video_open(struct mr_video *video, const struct mr_film *film, const char *path,
                   const struct mr_monitor *monitor, struct mr_error *error)
{
    *video = (struct mr_video){.film = film, .monitor = monitor};
    if (!mr_video_check(film, path, error) || !mr_output_open(&video->output, path, error)) {
        return false;
    }
    /* Unlike a pipe, a socket raises no SIGPIPE, and can be shut down even if a child shares it. */
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return MR_FAIL(error, "cannot start ffmpeg: %s", strerror(errno));
    }
    video->socket = ends[0];
    setsockopt(video->socket, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BYTES}, sizeof(int));
    bool ok = start_ffmpeg(video, find_container(path), ends[1], error);
    close(ends[1]);
    if (!ok) {
        close(video->socket);
    }
    return ok;
}

/* Ends ffmpeg's input, and is true if ffmpeg then exits with status 0 within the limit. */
static bool end_ffmpeg(struct mr_video *video, double limit_s, struct mr_error *error)
{
    struct mr_process *ffmpeg = &video->ffmpeg;
    shutdown(video->socket, SHUT_WR);
    bool ended = mr_process_finish(ffmpeg, limit_s, video->monitor, error);
    close(video->socket);
    if (!ended) {
        return ffmpeg->exec_errno &&
               MR_FAIL(error, "%s. Install it, or write PNGs with -o DIR/", error->message);
    }
    const char *words = g_strdelimit(g_strchomp(ffmpeg->err), "\n", ' ');
    return ffmpeg->status == 0 ||
           MR_FAIL(error, "ffmpeg could not write %.150s (status %d): %.300s", video->output.path,
                   ffmpeg->status, *words ? words : "it gave no reason");
}

static bool send_strip(void *context, const struct mr_strip *strip, struct mr_error *error)
{
    struct mr_video *video = context;
    const char *bytes = (const char *)strip->pixels;
    size_t left = (size_t)strip->rows * video->film->size.width * sizeof *strip->pixels;
    while (left > 0) {
        if (!mr_monitor_check(video->monitor, 0, error)) {
            return false;
        }
        ssize_t sent = send(video->socket, bytes, left, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            bytes += sent;
            left -= (size_t)sent;
        } else if (errno == EAGAIN || errno == EINTR) {
            poll(&(struct pollfd){video->socket, POLLOUT, 0}, 1, MONITOR_EVERY_MS);
        } else {
            return end_ffmpeg(video, LAST_MESSAGE_S, error) &&
                   MR_FAIL(error, "ffmpeg stopped reading at frame %u", strip->picture);
        }
    }
    return true;
}

struct mr_sink mr_video_sink(struct mr_video *video)
{
    return (struct mr_sink){send_strip, video};
}

bool mr_video_finish(struct mr_video *video, struct mr_error *error)
{
    if (!end_ffmpeg(video, INFINITY, error)) {
        return false;
    }
    struct stat status;
    if (mr_output_is_staged(&video->output) &&
        (fstat(fileno(video->output.file), &status) != 0 || status.st_size == 0)) {
        return MR_FAIL(error, "ffmpeg wrote nothing for %.300s", video->output.path);
    }
    return true;
}

void mr_video_close(struct mr_video *video)
{
    if (video->ffmpeg.watcher) {
        close(video->socket);
    }
    mr_process_destroy(&video->ffmpeg);
    mr_output_close(&video->output);
}
