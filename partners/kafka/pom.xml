<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of a Kafka broker for the partner tests, kept apart from the server's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.monodon</groupId>
  <artifactId>kafka-partner</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.3.2</version>
    </dependency>
  </dependencies>
</project>
