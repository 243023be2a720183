FROM node:22-bookworm-slim AS dashboard
WORKDIR /src/ui
COPY ui/.npmrc ui/package.json ui/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY ui ./
RUN npm run build

FROM rust:1-bookworm AS rust

# The full image, for its linker. Its Python is the final image's, so the environment can be copied.
FROM python:3.11-bookworm AS build
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV PATH=/usr/local/cargo/bin:$PATH CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup \
    UV_PROJECT_ENVIRONMENT=/opt/corewars
RUN pip install --no-cache-dir "uv==0.14.*"
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --all-extras --no-install-project
COPY Cargo.toml Cargo.lock LICENSE README.md ./
COPY build_backend build_backend
COPY examples/bots examples/bots
COPY python python
COPY rust rust
COPY seeds seeds
COPY server server
COPY --from=dashboard /src/ui/dist ui/dist
RUN uv sync --frozen --no-dev --all-extras --no-editable

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --no-create-home corewars && install -d -o corewars -m 0700 /data
COPY --from=build /opt/corewars /opt/corewars
ENV PATH=/opt/corewars/bin:$PATH COREWARS_DATA=/data COREWARS_HOST=0.0.0.0 \
    XDG_CACHE_HOME=/data/cache
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --timeout=10s --start-period=60s \
    CMD ["sh", "-c", "corewars health --url http://127.0.0.1:${COREWARS_PORT:-8000} || exit 1"]
ENTRYPOINT ["corewars"]
CMD ["serve"]
