# Build it from the project's root, after ./mvnw package:  docker build -f docker/Dockerfile -t monodon .
# The archive holds PostgreSQL for the machine that built it, so build both on Linux, for one architecture.
FROM eclipse-temurin:25-jdk AS unpacked
COPY target/monodon-*.tar.gz /archive.tar.gz
RUN mkdir /monodon && tar -xzf /archive.tar.gz -C /monodon --strip-components=1

FROM eclipse-temurin:25-jdk
RUN useradd --uid 10001 --user-group --no-create-home monodon && install -d -o monodon -g monodon /data
COPY --from=unpacked /monodon /opt/monodon
ENV PATH=/opt/monodon/bin:$PATH MONODON_HOST=0.0.0.0 MONODON_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8181 8182
ENTRYPOINT ["monodon"]
CMD ["serve"]
